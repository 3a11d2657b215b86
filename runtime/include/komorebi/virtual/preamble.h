// The main file of a precompiled header. It is empty, because the headers come by -include.
#pragma once
