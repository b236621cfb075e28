// What an expression may stand for, in any file of the project.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "project/index/lineage.h"

namespace trainargs::python {

struct Referent {
  // The comments say what `node` is.
  enum class Is : std::uint8_t {
    unknown,
    plain,      // a number, a string or an open file; `symbol` is the text or the file's path
    outside,    // a library, or a name in it: `symbol`
    module,     // of the project
    function,   // its definition
    own_class,  // its definition
    instance,   // the call or the parameter that `made` tells of
    literal,    // the dict, list or tuple as it is written
    loaded,     // the call that reads it from YAML or JSON; `symbol` is the file's name, if known
    flags,      // the call that makes the argparse parser whose result it is
    parsed,     // the call by which a parser gives this tuple of dataclasses
    rest,       // the parameter `*args` or `**kwargs`
  };
  enum class Made : std::uint8_t {
    called,
    parsed,
    declared,  // only an annotation or `self` tells its class, so it may be of a subclass
  };

  Is is = Is::unknown;
  const Module* module = nullptr;
  NodeId node = 0;
  std::string symbol{};
  std::shared_ptr<const Lineage> lineage{};  // of an instance or a class of the project
  Made made = Made::called;
  Guard guard = Guard::none;  // of the calls on its way here

  bool is_from_file = false;  // an instance whose call unpacks a loaded mapping
  bool is_dict = false;       // `vars(x)` of an instance or of flags
  // Of a literal or a loaded mapping:
  std::string section{};     // the dotted keys that lead to this part of the file
  bool is_filtered = false;  // it has only the keys that some class takes
  bool is_changed = false;   // code may add keys, or take some out
};

/// Without None, which nothing can be read from.
using Referents = std::vector<Referent>;

}  // namespace trainargs::python
