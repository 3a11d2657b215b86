// Calls a function at the end of a block.
#pragma once

template <typename Release>
class Lock {
public:
    Lock(Release release) : release_(release) {}
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { release_(); }

private:
    Release release_;
};
