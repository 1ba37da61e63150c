add_executable(editor editor.cpp)
target_link_libraries(editor PRIVATE tessera::text)
