sources = files(
  'diagnostic.cc',
  'edit.cc',
  'failure.cc',
  'json_text.cc',
  'key.cc',
  'source.cc',
  'system/glob.cc',
  'text.cc',
  'utf8.cc',
  'value.cc',
)
# Last, so that in a unity build the system's macros reach no other file.
if host_machine.system() == 'windows'
  sources += files('system/win32.cc', 'system/windows.cc')
else
  sources += files('system/posix.cc', host_machine.system() == 'linux' ? 'system/linux.cc' : 'system/macos.cc')
endif
