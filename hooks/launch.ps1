# What launch.sh does, for a host that runs its hooks in PowerShell:
#   launch.ps1 SCRIPT HOST [--install user|plugin]
$name, $agent, $flags = $args
$script = Join-Path $PSScriptRoot "$name.py"

function Test-File($path) { $path -and (Test-Path -LiteralPath $path -PathType Leaf) }

function Exit-WithNotice($cause) {
    $message = "agent-hooks is off: $cause"
    [Console]::Error.WriteLine($message)
    $reply = if ($agent -eq 'copilot') { @{ type = 'progress'; message = $message } } else { @{ systemMessage = $message } }
    ConvertTo-Json $reply -Compress
    exit 0
}

function Find-Python {
    $question = 'import os, sys; sys.version_info >= (3, 9) and print(os.path.realpath(sys._base_executable))'
    foreach ($program in Get-Command python3, python, py -CommandType Application -ErrorAction Ignore) {
        $found = try { $null | & $program.Source -IS -c $question 2>$null } catch { $null }
        if (Test-File $found) { return $found }
    }
}

$repair = switch -Wildcard ("$flags") {
    '*plugin' { 'install the plugin again' }
    '*user' { 'run agent-hooks init --user again' }
    default { 'run agent-hooks init again' }
}
if (-not ((Test-File $script) -and (Test-File (Join-Path $PSScriptRoot 'common.py')))) {
    Exit-WithNotice "a script is missing; $repair"
}

if ($flags) {
    # This install serves repos that nobody has vouched for, and must run none of their programs.
    $separator = [IO.Path]::PathSeparator
    $env:PATH = ($env:PATH -split $separator | Where-Object { [IO.Path]::IsPathRooted($_) }) -join $separator
    $env:NoDefaultCurrentDirectoryInExePath = '1'
    $env:AGENT_HOOKS_LAUNCHED_IN = $null
} else {
    $env:AGENT_HOOKS_LAUNCHED_IN = $PWD.ProviderPath
}

$states = if ([IO.Path]::IsPathRooted("$env:XDG_STATE_HOME")) { $env:XDG_STATE_HOME } else { "$HOME/.local/state" }
$cache = "$states/agent-hooks/python"
$python = if (Test-File $cache) { [IO.File]::ReadAllText($cache).Trim() }
if (-not (Test-File $python)) {
    # A shim runs the Python that a file in the current folder names.
    Push-Location -LiteralPath $PSScriptRoot
    $python = Find-Python
    Pop-Location
    if (-not $python) { Exit-WithNotice 'it needs Python 3.9 or newer on PATH' }
    try {
        $null = [IO.Directory]::CreateDirectory("$states/agent-hooks")
        [IO.File]::WriteAllText($cache, "$python`n")
    } catch {}  # it is looked up again next time
}

$global:LASTEXITCODE = 1
try { & $python -SE -X utf8 $script --host $agent $flags } catch {}
if ($LASTEXITCODE -eq 0) { exit 0 }

Remove-Item -LiteralPath $cache -ErrorAction Ignore
Exit-WithNotice "its files are damaged, or Python 3.9 or newer did not start; if this goes on, $repair"
