# The fish version of hooks.bash. See that file for explanations.
set -g _lmx_dir $argv[1]
set -g _lmx_nonce ''
set -g _lmx_status 0
set -q _lmx_prompts; or set -g _lmx_prompts 0
set -gx _LMX_HOOKS $fish_pid-(random)

function _lmx_state
    test -d $_lmx_dir; or return
    printf '%s %s %s %s %s\n%s\n' $argv[1..2] $_lmx_prompts $_LMX_HOOKS (string length é) "$argv[3]" \
        >$_lmx_dir/state.$fish_pid
end

function _lmx
    set -l code $status
    if set -q argv[1]
        set -g _lmx_nonce $argv[1]
        set -g _lmx_format '\033]7701;%s;%s\007'
        set -q argv[2]; and set -g _lmx_format '[lmx %s %s]\n'
        if test -s $_lmx_dir/unsaved.more; and functions -q _lmx_add_unsaved
            _lmx_add_unsaved $_lmx_dir/unsaved.more
            true >$_lmx_dir/unsaved.more
        end
        _lmx_state busy 0
        printf $_lmx_format $_lmx_nonce start >/dev/tty
    else
        _lmx_end $code end
    end
    return $code
end

function _lmx_end
    test -n "$_lmx_nonce"; or return 0
    _lmx_state ending $argv[1]
    printf $_lmx_format $_lmx_nonce $argv[2]=$argv[1] >/dev/tty
    set -g _lmx_nonce ''
end

function _lmx_busy --on-event fish_preexec
    set -g _lmx_running
    _lmx_state busy 0
    set -q _lmx_serial; and _lmx_begin $argv
end

function _lmx_done --on-event fish_postexec
    set -g _lmx_status $status
    set -e _lmx_running
    _lmx_end $_lmx_status end
    test -d $_lmx_dir; and echo $_lmx_prompts $_lmx_status $CMD_DURATION >$_lmx_dir/ended.$fish_pid
    set -q _lmx_serial; and _lmx_note_changes
end

function _lmx_prompt --on-event fish_prompt
    set -g _lmx_prompts (math $_lmx_prompts + 1)
    set -l _lmx_saving off
    if set -q _lmx_serial
        _lmx_save; and set _lmx_saving done; or set _lmx_saving failed
    end
    _lmx_state prompt $_lmx_status $_lmx_saving
end

function _lmx_exit --on-event fish_exit
    set -l code $status
    if not set -q _lmx_running; and test -d $_lmx_dir
        echo $code >$_lmx_dir/exit.$fish_pid
    end
    _lmx_end $code exit
    _lmx_state exited $code
    # tmux can lose output printed just before a pane exits.
    set -q _lmx_format; and command sleep 0.1
end

function _lmx_draft
    test -d $_lmx_dir; or return
    set -l line (commandline | string collect)
    printf '%s \n%s\0' (string length -- "$line") "$line" >$_lmx_dir/draft
end

for _lmx_mode in default insert visual
    # fish 4 binds keys by name, and ignores escape sequences that it has no name for.
    if string match -q '3.*' $version
        bind -M $_lmx_mode \e'[24;8~' _lmx_draft
    else
        bind -M $_lmx_mode ctrl-alt-shift-f12 _lmx_draft
    end
end
