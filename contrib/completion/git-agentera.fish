# Completion of `git agentera` for fish. It belongs in conf.d, since some versions of fish do not
# look for the completions of git's external commands.

# Fails if there is nothing to offer, so that file names are.
function __git_agentera_offer
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l at 1
    if not string match -q '*git-agentera' -- $words[1]
        set at (contains -i -- agentera $words) && __fish_git_using_command agentera || return
    end
    set -e words[1..$at]
    git-agentera complete $words "$typed" 2>/dev/null | string match '*'
end

complete -c git -c git-agentera -n '__git_agentera_offer >/dev/null' -f -a '(__git_agentera_offer)'
