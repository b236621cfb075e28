# Only what reads a zip archive.
project('zlib', 'c', version: '1.2.13')

zlib_dep = declare_dependency(
  include_directories: ['.', 'contrib'],
  link_with: static_library('unzip',
    'adler32.c', 'crc32.c', 'inffast.c', 'inflate.c', 'inftrees.c', 'zutil.c',
    'contrib/minizip/ioapi.c', 'contrib/minizip/unzip.c',
    # We open no file through it. Unless fdopen is a macro, zlib takes macOS for Mac OS 9.
    c_args: ['-w', '-DUSE_FILE32API', '-Dfdopen=fdopen'],
    override_options: ['unity=off', 'c_std=gnu11']))
