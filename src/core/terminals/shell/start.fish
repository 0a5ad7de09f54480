# Read by a fish that leasemux launches, after the user's files and hooks.fish.
if test -f $_lmx_dir/unsaved.fish
    source (status dirname)/saving.fish
end
if test -s $_lmx_dir/handed.fish
    source $_lmx_dir/handed.fish 2>/dev/null
end
