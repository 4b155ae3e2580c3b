Register-ArgumentCompleter -Native -CommandName dxilc -ScriptBlock {
    param($word, $command)
    $words = switch ("$($command.CommandElements[1])") {
CASES
        default { 'FLAGS' }
    }
    if ($command.CommandElements.Count -le 2) { $words += ' COMMANDS' }
    $words -split ' ' | Where-Object { $word -and $_.StartsWith($word) }
}
