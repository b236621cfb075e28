#include "project/pins/pins.h"

#include <algorithm>

#include "base/system/paths.h"
#include "base/system/system.h"
#include "base/text.h"
#include "fs/folders.h"
#include "project/pins/claims.h"
#include "project/pins/pin_files.h"
#include "project/project_root.h"

namespace trainargs {

std::string Pin::place() const {
  return span.known ? place_of(file->path, Locator(*file), span) : file->path;
}

void Pins::add_unread(std::span<const UnreadPin> more) {
  constexpr std::size_t kMostUnread = 32;  // each checked file gets a copy
  for (const UnreadPin& one : more) {
    const auto is_same = [&](const UnreadPin& known) {
      return known.span.begin == one.span.begin && known.file->path == one.file->path;
    };
    if (unread_.size() < kMostUnread && std::ranges::none_of(unread_, is_same))
      unread_.push_back(one);
  }
}

Stack Pins::stack() const {
  Stack stack;
  for (const Library library : kAllLibraries) {
    const std::optional<Pin>& pin = (*this)[library];
    if (pin && pin->versions != all_versions(library)) stack.set(library, pin->versions);
  }
  return stack;
}

const Pins& PinFinder::nearest(const std::string& real_folder) {
  if (const auto known = by_real_folder_.find(real_folder); known != by_real_folder_.end())
    return known->second;
  const bool is_root = files_.status(real_folder + ".git").exists();
  const bool is_shared = is_shared_folder(real_folder);
  const std::string parent = parent_folder(real_folder);
  const Pins none;
  const Pins& outer = is_root || is_shared || parent.empty() ? none : nearest(parent);
  Pins pins = is_shared && !is_root
                  ? none
                  : weigh(read_claims(files_, real_folder, working_folder_), outer);
  return by_real_folder_[real_folder] = std::move(pins);
}

const Pins& PinFinder::pinned(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  if (working_folder_.empty()) working_folder_ = real_folder(files_, "");
  const Pins*& pins = by_given_folder_[folder];
  if (!pins) pins = &nearest(real_folder(files_, folder));
  return *pins;
}

const Pins& PinFinder::installed() {
  const std::lock_guard lock(mutex_);
  if (!installed_) installed_ = read_installed(files_);
  return *installed_;
}

}  // namespace trainargs
