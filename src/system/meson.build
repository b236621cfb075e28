sources = files(
  'glob.cc',
)
if host_machine.system() == 'windows'
  sources += files('win32.cc', 'windows.cc')
else
  sources += files('posix.cc', host_machine.system() == 'linux' ? 'linux.cc' : 'macos.cc')
endif
