#compdef encfuzz
# Completion for zsh. encfuzz gives the words; where it has none, zsh offers files.
local -a names
names=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (($#names)); then
  compadd -a names
else
  _files
fi
