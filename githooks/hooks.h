/* The hooks. Each gets git's arguments after its own name, and returns the exit code. */
#pragma once

#include "cli/cli.h"

int hook_pre_commit(char **argv);
int hook_pre_merge_commit(char **argv);
int hook_prepare_commit_msg(char **argv);
int hook_commit_msg(char **argv);
int hook_post_commit(char **argv);
int hook_post_merge(char **argv);
int hook_post_rewrite(char **argv);
int hook_post_checkout(char **argv);
int hook_pre_push(char **argv);
int hook_pre_receive(char **argv);
/* Any of our hook files calls it, when lefthook has installed its own since the last time. */
int hook_lefthook(char **argv);
