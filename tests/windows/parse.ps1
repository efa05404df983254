# Parses each text of a JSON array, and runs none. Prints its errors and its commands, with `?` for what is not literal.
using namespace System.Management.Automation.Language
param($Path)

function Get-Word($element) {
    if ($element -is [StringConstantExpressionAst]) { return $element.Value }
    if ($element -is [ConstantExpressionAst]) { return $element.Extent.Text }
    if ($element -is [CommandParameterAst]) { return '-' + $element.ParameterName }
    '?'
}

function Test-Runs($node) {
    for ($above = $node; $above; $above = $above.Parent) {
        if ($above -is [TypeDefinitionAst] -or $above -is [AttributeAst]) { return $false }
    }
    $true
}

$results = foreach ($text in Get-Content -Raw -LiteralPath $Path | ConvertFrom-Json) {
    $errors = $null
    $tree = [Parser]::ParseInput($text, [ref]$null, [ref]$errors)
    $commands = @(foreach ($command in $tree.FindAll({ $args[0] -is [CommandAst] }, $true)) {
        if (Test-Runs $command) { , @(foreach ($element in $command.CommandElements) { Get-Word $element }) }
    })
    @{ errors = $errors.Count; commands = $commands }
}
ConvertTo-Json -InputObject @($results) -Depth 5 -Compress -EscapeHandling EscapeNonAscii
