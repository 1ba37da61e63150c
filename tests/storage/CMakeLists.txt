# These need translation units of their own.
tessera_add_test(storage.units SOURCES units.cpp other_unit.cpp)
