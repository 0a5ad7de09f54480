# The fish version of saving.bash. See that file for explanations. Loops are slow in fish, so variables and
# functions are each listed in one step, and compared one by one only when that list has changed.
set -g _lmx_serial 0
set -g _lmx_unsaved '^(?:'(string replace -a '*' '\w*' <$_lmx_dir/unsaved.fish)')(?: |$)'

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

function _lmx_redo_variables
    set -l _lmx_exported (_lmx_list_exported)
    for _lmx_name in $_lmx_old_names
        set -qg $_lmx_name; or echo "set -eg $_lmx_name"
    end
    set -l _lmx_name
    for _lmx_line in $argv
        string match -qr -- '^(?<_lmx_name>\w+)(?: |$)' $_lmx_line; or continue
        set -l _lmx_flag -gu
        contains -- $_lmx_name $_lmx_exported; and set _lmx_flag -gx
        set -l _lmx_old_flag -gu
        contains -- $_lmx_name $_lmx_old_exported; and set _lmx_old_flag -gx
        test $_lmx_flag = $_lmx_old_flag; and contains -- $_lmx_line $_lmx_old_variables; and continue
        # Quoting joins a path variable with colons again.
        _lmx_has_password "$$_lmx_name"; and continue
        set -l _lmx_kind --unpath
        set --show $_lmx_name | string match -qr '^\S+ set in global.* path variable'
        and set _lmx_kind --path
        echo set $_lmx_flag $_lmx_kind -- $_lmx_name (string escape -- $$_lmx_name)
    end
end

# Inspecting an autoloaded function would load it, so those are ignored until a command names one.
function _lmx_watch --on-event fish_preexec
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

function _lmx_redo_functions
    for _lmx_name in $_lmx_old_functions
        contains -- $_lmx_name $argv; or echo functions -e -- (string escape -- $_lmx_name)
    end
    for _lmx_name in $argv
        set -l _lmx_text (_lmx_definition $_lmx_name)
        contains -- "$_lmx_text" $_lmx_old_definitions; and continue
        set -l _lmx_folder (functions --details -- $_lmx_name | string replace -r '/[^/]*$' '')
        contains -- "$_lmx_folder" $fish_function_path $fish_complete_path; and continue
        _lmx_has_password $_lmx_text; and continue
        printf '%s\n' $_lmx_text
        contains -- $_lmx_name $_lmx_watched; and echo set -ga _lmx_watched $_lmx_name
    end
end

function _lmx_save
    set -l _lmx_variables (_lmx_list_variables)
    set -l _lmx_seen $_lmx_variables (_lmx_list_exported)
    if test "$_lmx_seen" != "$_lmx_seen_variables"
        set -g _lmx_variable_script (_lmx_redo_variables $_lmx_variables)
        set -g _lmx_seen_variables "$_lmx_seen"
    end
    set -l _lmx_functions (_lmx_list_functions)
    set _lmx_seen (_lmx_definition $_lmx_functions)
    if test "$_lmx_seen" != "$_lmx_seen_functions"
        set -g _lmx_function_script (_lmx_redo_functions $_lmx_functions)
        set -g _lmx_seen_functions "$_lmx_seen"
    end
    set -l _lmx_script (string join \n -- "builtin cd "(string escape -- $PWD) \
        $_lmx_variable_script $_lmx_function_script | string collect)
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
set -g _lmx_old_functions (_lmx_list_functions)
set -g _lmx_old_definitions
for _lmx_each in $_lmx_old_functions
    set -a _lmx_old_definitions (_lmx_definition $_lmx_each)
end
set -g _lmx_old_names (_lmx_list_variables | string match -r '^\w+(?= |$)')
set -g _lmx_old_variables (_lmx_list_variables | string match -rv '://[^\s:/@]*:[^\s/]+@')
set -g _lmx_old_exported (_lmx_list_exported)
