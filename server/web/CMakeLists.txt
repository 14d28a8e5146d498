# Builds the page and embeds it in a library. All that npm, flatc and esbuild make stays in the
# build folder.

set(web_source ${CMAKE_CURRENT_LIST_DIR})
set(web_build ${CMAKE_CURRENT_BINARY_DIR})

if(TARGET reprise_wasm)
  set(package_source ${PROJECT_SOURCE_DIR}/server/client/js)
  set(wasm ${PROJECT_BINARY_DIR}/server/client/wasm/reprise_page_wasm/reprise.wasm)
  find_program(REPRISE_NPM npm)
  if(NOT REPRISE_NPM)
    message(FATAL_ERROR "The web page needs Node.js 18 or later, and npm. Install them, or build "
      "without the page: -DREPRISE_WEB=OFF")
  endif()

  set(manifests ${web_source}/package.json ${web_source}/package-lock.json)
  add_custom_command(OUTPUT ${web_build}/node_modules/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
    COMMAND ${REPRISE_NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
      --$<IF:$<BOOL:${REPRISE_TESTS}>,include,omit>=dev
    DEPENDS ${manifests} WORKING_DIRECTORY ${web_build}
    COMMENT "Installing the page's npm packages" VERBATIM)

  set(web_schemas ${PROJECT_SOURCE_DIR}/schema/common.fbs ${PROJECT_SOURCE_DIR}/schema/viewer.fbs)
  file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web_source}/src/* ${package_source}/src/*)
  add_custom_command(OUTPUT ${web_build}/page.js ${web_build}/page.css
    COMMAND flatbuffers::flatc --ts -o generated ${web_schemas}
    # An alias is looked up from the working folder, and not from beside the source.
    COMMAND node_modules/.bin/esbuild ${web_source}/src/main.ts --outfile=page.js
      --bundle --minify --format=esm --target=es2022 --log-level=warning
      --alias:three=three --alias:three-mesh-bvh=three-mesh-bvh
      --alias:flatbuffers=flatbuffers --alias:@schema=./generated/reprise/fb
      --alias:@reprise/client=${package_source}/src/index.ts
      --alias:@reprise/playback=${package_source}/src/playback.ts
    DEPENDS ${web_build}/node_modules/.package-lock.json ${web_schemas} ${web_sources}
    WORKING_DIRECTORY ${web_build} COMMENT "Bundling the page" VERBATIM)

  set(page_files ${web_source}/index.html ${web_source}/icon.svg
    ${web_build}/page.js ${web_build}/page.css ${wasm})
else()
  set(page_files ${web_source}/absent.html)
endif()

set(embed ${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake)
add_custom_command(OUTPUT ${web_build}/page_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=${web_build}/page_files.cpp
    -P ${embed}
  DEPENDS ${page_files} ${embed} COMMENT "Embedding the page" VERBATIM)

reprise_add_library(web embedded/game_facts.cpp embedded/page.cpp ${web_build}/page_files.cpp)
# Apart, so that the rest can be linted before the page is built.
set_source_files_properties(${web_build}/page_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(reprise_web PUBLIC $<BUILD_INTERFACE:${web_source}>)
target_link_libraries(reprise_web PUBLIC reprise::host)
if(TARGET reprise_wasm)
  add_dependencies(reprise_web reprise_wasm reprise_page_wasm)
endif()
