/* What belongs to the user rather than to a project. */
#pragma once

#define PROFILE_FOLDER_VARIABLE "PROFILERA_PROFILE_DIR"

/* The folder that the environment's `variable` names, else agentera's in the user's data folder. */
char *user_data_folder(const char *variable);
