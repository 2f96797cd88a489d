#pragma once

typedef struct cusolverSpContext* cusolverSpHandle_t;
