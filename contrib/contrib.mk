bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_conf.d
dist_bashcompletion_DATA = contrib/completion/git-agentera
dist_zshcompletion_DATA = contrib/completion/_git-agentera
dist_fishcompletion_DATA = contrib/completion/git-agentera.fish

EXTRA_DIST += \
	contrib/README.md \
	contrib/build-deb \
	contrib/ci \
	contrib/demo \
	contrib/homebrew \
	contrib/hooks \
	contrib/install-packages \
	contrib/quickstart
