/* `evidence submit`, whose options differ from class to class. */
#pragma once

int evidence_submit_command(char **argv);
