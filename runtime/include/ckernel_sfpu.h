// Kernels include this without using it. One that does use SFPI gets it on demand.
#pragma once
