#pragma once

#define LAB_VERSION "0.1.0"
