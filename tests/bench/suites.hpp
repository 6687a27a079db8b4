#pragma once

#include "bench/profiles.hpp"

namespace cowork::bench {

void card_suite(Scorecard &scores, unsigned seed);
void agents_suite(Scorecard &scores, unsigned seed);
void logs_suite(Scorecard &scores, unsigned seed);
void review_suite(Scorecard &scores, unsigned seed);
void estimate_suite(Scorecard &scores, unsigned seed);
void plugins_suite(Scorecard &scores, unsigned seed);
void skills_suite(Scorecard &scores, unsigned seed);
void agent_commands_suite(Scorecard &scores, unsigned seed);
void commands_suite(Scorecard &scores, unsigned seed);
void refresh_suite(Scorecard &scores, unsigned seed);
void server_suite(Scorecard &scores, unsigned seed);

}  // namespace cowork::bench
