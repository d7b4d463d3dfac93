/* What belongs to the user rather than to a project. */
#pragma once

/* The folder that the environment's `variable` names, else agentera's in the user's data folder. */
char *user_data_folder(const char *variable);
/* The same for $AGENTERA_PROFILE_DIR, or else its older name $PROFILERA_PROFILE_DIR. */
char *user_profile_folder(void);
