// Who reads the flags of a command: the parser in the script that it starts.
#pragma once

#include "project/configs/config.h"
#include "project/index/lineage.h"

namespace trainargs {

/// Tells the command's config what the script's parser declares. A script with an argparse of its
/// own makes the config foreign. False if the script shows no parser.
bool adopt_parser(const python::Module& script, python::Modules& modules, Config& command);

}  // namespace trainargs
