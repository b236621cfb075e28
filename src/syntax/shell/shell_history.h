// What the commands before a launch have done: where they went, and whether they fetched files.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/shell/launch.h"
#include "syntax/shell/shell_blocks.h"

namespace trainargs {

[[nodiscard]] bool changes_folder(const Command& command);

class ShellHistory {
 public:
  /// `text` is what the commands' offsets point into.
  explicit ShellHistory(std::string_view text) : text_(text) {}

  void pass(BlockEdge::Kind edge);
  /// For the commands of a notebook's line or cell, which may leave blocks open.
  void enter_own_shell() { pass(BlockEdge::Kind::subshell); }
  void leave_own_shell();
  void run(const Command& command);
  void forget_folder() { now_.path.reset(); }
  /// A function runs where it is called, which is not known if a `cd` is still to come.
  void describe(CommandLine& launch, bool moves_later) const;

 private:
  struct Folder {
    std::optional<std::string> path = std::string();
    bool starts_at_script = false;
    bool operator==(const Folder&) const = default;
  };
  struct Block {
    BlockEdge::Kind kind;
    Folder before;
    std::size_t pushed;
  };

  [[nodiscard]] Folder reached_by(const Word& target) const;

  std::string_view text_;
  Folder now_;
  Folder previous_{std::nullopt};  // for `cd -`
  std::vector<Folder> pushed_;
  std::vector<Block> blocks_;
  std::size_t open_functions_ = 0;
  bool has_moving_function_ = false;
  bool has_downloaded_ = false;
};

}  // namespace trainargs
