/* Signing a commit as git would. `commit-tree -S` can, but drops headers such as mergetag. */
#pragma once

#include "git/object.h"

/* The signature of `payload`, by gpg.format and user.signingKey; else by `signer`, an identity. */
GBytes *sign_payload(struct repo *repo, struct slice payload, struct slice signer, GError **err);
