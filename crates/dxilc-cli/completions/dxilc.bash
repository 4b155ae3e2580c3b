_dxilc() {
    local word=${COMP_WORDS[COMP_CWORD]} words
    case ${COMP_WORDS[1]} in
CASES
        *) words='FLAGS' ;;
    esac
    if [[ $word != -* ]]; then
        ((COMP_CWORD == 1)) || return 0
        words='COMMANDS'
    fi
    COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _dxilc dxilc
