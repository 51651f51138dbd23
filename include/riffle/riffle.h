#pragma once

// The whole library. Start at Client.

#include "riffle/client.h"
#include "riffle/collection.h"
#include "riffle/error.h"
#include "riffle/feed.h"
#include "riffle/options.h"
#include "riffle/page.h"
#include "riffle/query.h"
#include "riffle/record.h"
