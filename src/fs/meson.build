sources = files(
  'guarded_file.cc',
)
# Last, so that in a unity build the system's macros reach no other file.
if host_machine.system() == 'windows'
  sources += files('disk_windows.cc', 'disk_windows_write.cc')
else
  sources += files('disk_posix.cc', 'disk_posix_write.cc')
endif
