#include "model/launch/fsdp2_limits.h"

#include "base/text.h"
#include "catalog/launch_tables.h"

namespace trainargs {

std::vector<Fsdp2Obstacle> fsdp2_obstacles(const FsdpRun& run, std::string_view optimizer) {
  std::vector<Fsdp2Obstacle> obstacles;
  if (!run.enabled() || !run.is_fsdp2() || run[FsdpKey::xla].truthy()) return obstacles;
  const Entry* size = run.origin(FsdpKey::min_num_params);
  if (!size) size = run.origin(FsdpKey::auto_wrap_policy);
  if (size && run.uses(FsdpKey::min_num_params) && run[FsdpKey::min_num_params].number() > 0) {
    obstacles.push_back({size,
                         "FSDP2 cannot wrap by size: it picks the list that holds the layers, "
                         "which has no `forward`",
                         "wrap by class, with TRANSFORMER_BASED_WRAP, or stay on FSDP1"});
  }
  if (among(kOptimizersWithoutFsdp2, optimizer)) {
    obstacles.push_back(
        {nullptr, concat("the optimizer \"", optimizer, "\" dies on the sharded tensors of FSDP2"),
         "choose another, or stay on FSDP1"});
  }
  return obstacles;
}

}  // namespace trainargs
