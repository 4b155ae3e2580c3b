_dxilc() {
    local -a flags
    case $words[2] in
CASES
        *) flags=(FLAGS) ;;
    esac
    if [[ $PREFIX == -* ]]; then
        compadd -a flags
    else
        ((CURRENT == 2)) && compadd COMMANDS
        _files
    fi
}
compdef _dxilc dxilc
