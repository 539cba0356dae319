# weft_embed(OUTPUT FOLDER)
#
# Keeps OUTPUT up to date with a C++ initializer, {"path", "text"}, for each file under FOLDER, in order of their paths.
function(weft_embed output folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.html ${folder}/*.css ${folder}/*.js)
  add_custom_command(OUTPUT ${output} DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
    COMMAND ${CMAKE_COMMAND} -Doutput=${output} -Dfolder=${folder} "-Dfiles=${files}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  file(WRITE ${output} "")
  foreach(file IN LISTS files)
    file(READ ${file} text)
    file(RELATIVE_PATH path ${folder} ${file})
    file(APPEND ${output} "{\"${path}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
endif()
