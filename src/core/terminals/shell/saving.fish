# The fish version of saving.zsh. See that file for explanations. Loops are slow in fish, so variables and
# functions are each listed in one step, and compared one by one only when that list has changed.
set -g _lmx_serial 0
set -g _lmx_unsaved '^(?:'(string replace -a '*' '\w*' <$_lmx_dir/unsaved.fish)')(?: |$)'

function _lmx_add_unsaved
    set -g _lmx_unsaved "$_lmx_unsaved|^(?:"(string collect <$argv[1])')(?: |$)'
end

function _lmx_has_password
    string match -qr -- '://[^\s:/@]*:[^\s/]+@' $argv
end

# "NAME VALUE" for each global. fish keeps universal variables itself.
function _lmx_list_variables
    set -gL | string match -rv -- $_lmx_unsaved
end

function _lmx_list_exported
    set -gxn | string match -rv -- $_lmx_unsaved
end

# Records that the item $name changed from one definition to another, and that the other arguments redo this. Each
# item has its own variables, because fish has no associative arrays.
function _lmx_note -a kind name before after
    set -l key {$kind}_(string escape --style=var -- $name)
    if not set -q _lmx_original_$key
        set -g _lmx_original_$key $before
        set -ga _lmx_keys_$kind _lmx_change_$key
    end
    set -l original _lmx_original_$key
    set -g _lmx_latest_$key $after
    set -g _lmx_change_$key $argv[5..-1]
    test "$after" != "$$original"; or set -g _lmx_change_$key
end

# Sets _lmx_variables to "NAME VALUE" and "NAME exported" lines.
function _lmx_survey_variables
    set -g _lmx_variables (_lmx_list_variables | string replace -r -- '^(\w+) .*://[^\s:/@]*:[^\s/]+@.*' '$1 withheld') \
        (_lmx_list_exported)':exported'
end

function _lmx_lines_of -a name
    string match -r -- "^$name(?:[ :].*)?\$" $argv[2..-1]
end

function _lmx_redo_variable -a _lmx_name
    if not set -qg $_lmx_name
        echo "set -eg $_lmx_name"
        return
    end
    # Quoting joins a path variable with colons again.
    _lmx_has_password "$$_lmx_name"; and return
    set -l _lmx_flag -gu
    contains -- $_lmx_name:exported $_lmx_variables; and set _lmx_flag -gx
    set -l _lmx_kind --unpath
    set --show $_lmx_name | string match -qr '^\S+ set in global.* path variable'
    and set _lmx_kind --path
    echo set $_lmx_flag $_lmx_kind -- $_lmx_name (string escape -- $$_lmx_name)
end

function _lmx_note_variables
    set -l _lmx_kind variable
    set -q DIRENV_DIFF; and set _lmx_kind direnv
    set -l _lmx_changed
    for _lmx_line in $_lmx_variables
        contains -- $_lmx_line $_lmx_old_variables; or set -a _lmx_changed $_lmx_line
    end
    for _lmx_line in $_lmx_old_variables
        contains -- $_lmx_line $_lmx_variables; or set -a _lmx_changed $_lmx_line
    end
    for _lmx_name in (string match -r -- '^\w+' $_lmx_changed)
        set -l _lmx_before (_lmx_lines_of $_lmx_name $_lmx_old_variables)
        set -l _lmx_after (_lmx_lines_of $_lmx_name $_lmx_variables)
        _lmx_note $_lmx_kind $_lmx_name "$_lmx_before" "$_lmx_after" (_lmx_redo_variable $_lmx_name)
    end
end

function _lmx_follow_direnv
    test "$DIRENV_WATCHES" != "$_lmx_direnv"; or return 0
    set -g _lmx_direnv "$DIRENV_WATCHES"
    _lmx_survey_variables
    for _lmx_key in (string replace _lmx_change_ '' -- $_lmx_keys_direnv)
        set -l _lmx_name (string replace direnv_ '' -- $_lmx_key | string unescape --style=var)
        set -l _lmx_now (_lmx_lines_of $_lmx_name $_lmx_variables)
        set -l _lmx_names _lmx_{original,latest,change}_$_lmx_key
        if test "$_lmx_now" = "$$_lmx_names[2]" -a -n "$$_lmx_names[3]"
            _lmx_note variable $_lmx_name "$$_lmx_names[1]" "$_lmx_now" $$_lmx_names[3]
        end
        set -e _lmx_original_$_lmx_key
    end
    set -g _lmx_keys_direnv
end

# Inspecting an autoloaded function would load it, so those are ignored until a command names one.
function _lmx_watch
    set -l _lmx_pattern '(?:function|alias|funced)\s+[\'"\\\\]*\K\w[\w.-]*'
    for _lmx_name in (string match -ar -- $_lmx_pattern $argv)
        contains -- $_lmx_name $_lmx_watched; or set -ga _lmx_watched $_lmx_name
    end
end

function _lmx_list_functions
    set -l _lmx_names (functions -an | string match -rv -- $_lmx_unwatched)
    for _lmx_name in $_lmx_watched
        contains -- $_lmx_name $_lmx_names; or not functions -q -- $_lmx_name; or set -a _lmx_names $_lmx_name
    end
    string join \n -- $_lmx_names
end

# Omits the first line, which says where the function was defined.
function _lmx_definition
    functions --no-details -- $argv | string collect
end

# Sets _lmx_functions to the names, and _lmx_definitions to a text for each.
function _lmx_survey_functions
    set -g _lmx_functions (_lmx_list_functions)
    set -l _lmx_all (_lmx_definition $_lmx_functions)
    test "$_lmx_all" != "$_lmx_all_definitions"; or return 1
    set -g _lmx_all_definitions "$_lmx_all"
    set -g _lmx_definitions
    for _lmx_name in $_lmx_functions
        set -a _lmx_definitions (_lmx_definition $_lmx_name)
    end
    return 0
end

function _lmx_note_functions
    set -l _lmx_names $_lmx_functions
    for _lmx_name in $_lmx_old_functions
        contains -- $_lmx_name $_lmx_names; or set -a _lmx_names $_lmx_name
    end
    for _lmx_name in $_lmx_names
        set -l _lmx_before $_lmx_old_definitions[(contains -i -- $_lmx_name $_lmx_old_functions)]
        set -l _lmx_after $_lmx_definitions[(contains -i -- $_lmx_name $_lmx_functions)]
        test "$_lmx_before" != "$_lmx_after"; or continue
        set -l _lmx_redo "functions -e -- "(string escape -- $_lmx_name)
        if test -n "$_lmx_after"
            set _lmx_redo $_lmx_after
            contains -- $_lmx_name $_lmx_watched; and set -a _lmx_redo "set -ga _lmx_watched $_lmx_name"
            set -l _lmx_folder (functions --details -- $_lmx_name | string replace -r '/[^/]*$' '')
            contains -- "$_lmx_folder" $fish_function_path $fish_complete_path; and set _lmx_redo
            _lmx_has_password $_lmx_after; and set _lmx_redo
        end
        _lmx_note function $_lmx_name "$_lmx_before" "$_lmx_after" $_lmx_redo
    end
end

# Before the command line $argv.
function _lmx_begin
    _lmx_follow_direnv
    _lmx_survey_variables
    _lmx_watch $argv
    _lmx_survey_functions
    set -g _lmx_old_variables $_lmx_variables
    set -g _lmx_old_functions $_lmx_functions
    set -g _lmx_old_definitions $_lmx_definitions
end

# After a command.
function _lmx_note_changes
    _lmx_survey_variables
    test "$_lmx_variables" = "$_lmx_old_variables"; or _lmx_note_variables
    _lmx_survey_functions; and _lmx_note_functions
end

function _lmx_save
    _lmx_follow_direnv
    set -l _lmx_script (string join \n -- "builtin cd "(string escape -- $PWD) $$_lmx_keys_variable \
        _lmx_load_direnv $$_lmx_keys_direnv $$_lmx_keys_function | string collect)
    test "$_lmx_script" != "$_lmx_last_script"; or return 0

    set -l _lmx_next (math $_lmx_serial + 1)
    set -l _lmx_file $_lmx_dir/saved.(math $_lmx_next % 2)
    # Check first, because fish's message for a failed redirection cannot be silenced.
    test -w $_lmx_dir; and not test -d $_lmx_file; or return 1
    printf '%s\0' $_lmx_next fish $PWD $_lmx_script $_lmx_next 2>/dev/null >$_lmx_file; or return 1
    set -g _lmx_serial $_lmx_next
    set -g _lmx_last_script $_lmx_script
    if test $_lmx_serial = 1
        true >$_lmx_dir/saved.0
        true >$_lmx_dir/handed.fish
    end
    return 0
end

set -l _lmx_files $fish_function_path/*.fish
set -l _lmx_loadable (string replace -r '.*/(.*)\.fish$' '$1' -- $_lmx_files | string escape --style=regex)
set -g _lmx_unwatched '^(?:'(string join '|' -- '_lmx.*' '__fish.*' __init_uvar $_lmx_loadable)')$'
# Scripts such as a virtual environment's replace the prompt.
set -g _lmx_watched fish_prompt fish_right_prompt
