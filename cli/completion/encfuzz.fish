# Completion for fish. encfuzz gives the words; where it has none, fish offers files.
function __encfuzz_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    $words[1] --complete $words[2..-1] "$typed" 2>/dev/null | string match -r '.+'
    or __fish_complete_path "$typed"
end
complete -c encfuzz -f -a '(__encfuzz_complete)'
