#pragma once

#define TESSERA_OLD 1
