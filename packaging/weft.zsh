#compdef weft
# weft itself says what can follow: see cli/help/completion.h.

local -a lines candidates
local result=1
lines=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
candidates=(${${lines:#:files}/$'\t'/:})
_describe weft candidates && result=0
if ((${lines[(Ie):files]})); then
  compset -P '--*='
  _files && result=0
fi
return result
