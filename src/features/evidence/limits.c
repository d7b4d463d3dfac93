#include "features/evidence/limits.h"

#include "git/config.h"

bool evidence_limits_load(struct repo *repo, struct evidence_limits *limits, GError **err)
{
	*limits = (struct evidence_limits){
		.pending = 20, .lessons = 5, .conventions = 10, .kilobytes = 50, .consensus = 70
	};
	return config_get_count(repo, "agentera.evidence.pending", &limits->pending, err) &&
	       config_get_count(repo, "agentera.evidence.lessons", &limits->lessons, err) &&
	       config_get_count(repo, "agentera.evidence.conventions", &limits->conventions, err) &&
	       config_get_count(repo, "agentera.evidence.kilobytes", &limits->kilobytes, err) &&
	       config_get_count(repo, "agentera.evidence.consensus", &limits->consensus, err);
}
