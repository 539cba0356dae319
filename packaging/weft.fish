# weft itself says what can follow: see cli/help/completion.h.

function __weft_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    for line in (weft --complete $words[2..] "$word" 2>/dev/null)
        if test "$line" = :files
            # For a command that it does not know, fish completes files, with escapes and after an =.
            complete -C "__weft_no_command $word"
        else
            printf '%s\n' $line
        end
    end
end

complete -c weft -f -a '(__weft_complete)'
