function __dxilc_flags
    set -l words (commandline -opc)
    switch "$words[2]"
CASES
        case '*'
            string split ' ' -- 'FLAGS'
    end
end
complete -c dxilc -n 'test (count (commandline -opc)) -eq 1' -a 'COMMANDS'
complete -c dxilc -n 'string match -q -- "-*" (commandline -ct)' -a '(__dxilc_flags)'
