# Installs the licences of the code that is compiled into the binary and the libraries, with an
# index. The texts come from the packages that this build used.

set(notices ${CMAKE_INSTALL_DOCDIR}/notices)
set(notices_index "# Notices

The binary and the libraries of this build hold code from these projects, under the licences in
this folder. The shared libraries that they load come with licences of their own.

| Project | Is in | Licence |
| --- | --- | --- |
")

# Installs `file` as <name>.txt, and lists it.
function(reprise_install_notice name file project where)
  install(FILES ${file} DESTINATION ${notices} RENAME ${name}.txt COMPONENT notices)
  set(notices_index "${notices_index}| ${project} | ${where} | [${name}.txt](${name}.txt) |\n"
    PARENT_SCOPE)
endfunction()

# The same for a C++ library, by the names of its packages. REPRISE_NOTICE_<name> overrides the file.
function(reprise_install_library_notice name conda debian project where)
  # conda keeps a package's licence in its cache, and not in the environment.
  file(GLOB record ${Boost_DIR}/../../../conda-meta/${conda}-[0-9]*.json)
  set(patterns /usr/share/doc/${debian}/copyright /usr/share/licenses/${name}/LICENSE*)
  if(record)
    file(READ ${record} json)
    string(JSON cached ERROR_VARIABLE unrecorded GET "${json}" extracted_package_dir)
    set(patterns ${cached}/info/licenses/LICENSE*)
  endif()
  file(GLOB found ${patterns})
  list(PREPEND found ${REPRISE_NOTICE_${name}})
  if(found)
    list(GET found 0 file)
    reprise_install_notice(${name} ${file} "${project}" "${where}")
  else()
    string(APPEND notices_index "| ${project} | ${where} | not found when this was built |\n")
    install(CODE "message(WARNING \"The licence of ${project} was not found. Before you pass this \
build on, configure it with -DREPRISE_NOTICE_${name}=FILE.\")" COMPONENT notices)
  endif()
  return(PROPAGATE notices_index)
endfunction()

reprise_install_library_notice(boost libboost-headers "libboost[0-9]*-dev" Boost
  "`sim`, and so everything")
reprise_install_library_notice(xxhash xxhash libxxhash-dev xxHash "`sim`, and so everything")
if(REPRISE_CLIENT)
  reprise_install_library_notice(flatbuffers flatbuffers libflatbuffers-dev
    FlatBuffers "the client and the server")
  # Debian's notice only points to the text.
  if(EXISTS /usr/share/common-licenses/Apache-2.0)
    reprise_install_notice(apache-2.0 /usr/share/common-licenses/Apache-2.0
      "FlatBuffers: its licence in full" "the client and the server")
  endif()
endif()
if(REPRISE_SERVER)
  reprise_install_library_notice(cli11 cli11 libcli11-dev CLI11 "the server")
  reprise_install_library_notice(spdlog spdlog libspdlog-dev spdlog "the server")
  reprise_install_library_notice(fmt fmt libfmt-dev {fmt} "the server, through spdlog")
  reprise_install_library_notice(tomlplusplus tomlplusplus libtomlplusplus-dev toml++
    "the server, and a client whose game calls parse_level")
endif()
if(TARGET reprise_wasm)
  set(modules ${PROJECT_BINARY_DIR}/server/web/node_modules)
  reprise_install_library_notice(wasi-libc wasi-libc wasi-libc wasi-libc "the WebAssembly client")
  reprise_install_notice(three ${modules}/three/LICENSE three.js "the page")
  reprise_install_notice(three-mesh-bvh ${modules}/three-mesh-bvh/LICENSE three-mesh-bvh "the page")
  reprise_install_notice(flatbuffers-js ${modules}/flatbuffers/LICENSE
    "FlatBuffers for JavaScript" "the page")
  reprise_install_notice(esbuild ${modules}/esbuild/LICENSE.md "esbuild's helpers" "the page")
endif()

file(CONFIGURE OUTPUT notices.md CONTENT "${notices_index}" @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/notices.md DESTINATION ${notices} RENAME README.md
  COMPONENT notices)
