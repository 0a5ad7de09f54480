# Read by a fish that leasemux launches, after the user's files and hooks.fish.
set -e LEASEMUX_SHELL_STATE
set -e LEASEMUX_HOOKS

# Called by a state script, between the variables that were set outside direnv's directories and those set inside.
function _lmx_load_direnv
    functions -q __direnv_export_eval; or return
    set -q _lmx_serial; and _lmx_note_changes
    __direnv_export_eval
    set -q _lmx_serial; and _lmx_begin
end

if test -f $_lmx_dir/unsaved.fish
    source (status dirname)/saving.fish
end
# Loading counts as a command, so what it changes is saved again.
if test -s $_lmx_dir/handed.fish
    set -q _lmx_serial; and _lmx_begin
    source $_lmx_dir/handed.fish 2>/dev/null
    set -q _lmx_serial; and _lmx_note_changes
end
