#pragma once

#include "card/contribution.hpp"

namespace cowork {

struct MergedCard {
  Json document;
  std::vector<Report> reports;
};

/// The model and each extension URI have one owner, the first. Later claimants come back as failed.
Contributions settle_claims(Contributions contributions);

/// Joins the contributions, in their order, into a valid, unsigned card.
/// Throws if the agent is not there or a bundled plugin failed: a partial card would mislead.
MergedCard merge_card(const Setup &setup, const Contributions &contributions, const Watch &watch = unwatched);

}  // namespace cowork
