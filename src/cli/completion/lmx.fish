# Completion for lmx. In ~/.config/fish/config.fish: lmx completion fish | source
function __leasemux_complete
    set -l earlier (commandline -opc)
    set -e earlier[1]
    set -l word (commandline -ct | string unescape)
    for line in (command lmx complete -- $earlier "$word" 2>/dev/null)
        switch $line
            case /files
                __fish_complete_path "$word"
            case /directories
                __fish_complete_directories "$word"
            case '*'
                printf '%s\n' $line
        end
    end
end
complete -c lmx -f -a '(__leasemux_complete)'
complete -c leasemux -w lmx
