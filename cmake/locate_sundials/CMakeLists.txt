# Lets the scripts ask whether the build would find a SUNDIALS, before they start it.
cmake_minimum_required(VERSION 3.22)
project(LocateSundials C CXX)
include(../Sundials.cmake)
