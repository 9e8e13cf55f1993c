rotofold_layer(base PUBLIC fmt::fmt Threads::Threads PRIVATE TBB::tbb ${CMAKE_DL_LIBS})
