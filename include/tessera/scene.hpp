// Hierarchy, relations, names, clones and prefabs.
#pragma once

#include <tessera/scene/hierarchy.hpp>
#include <tessera/scene/prefab.hpp>
#include <tessera/scene/relation.hpp>
#include <tessera/scene/relation_terms.hpp>
#include <tessera/scene/terms.hpp>
#include <tessera/scene/tree_query.hpp>
