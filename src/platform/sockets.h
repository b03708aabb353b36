/* The sockets interface. Every system has it, but under headers of its own. */
#ifndef PLATFORM_SOCKETS_H
#define PLATFORM_SOCKETS_H

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#define SOCKET_REFUSED WSAECONNREFUSED
#else
#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#define SOCKET_REFUSED ECONNREFUSED
#endif

/* glibc has these two, and some other systems do not. */
#ifndef AI_IDN
#define AI_IDN 0
#endif
#ifndef EAI_NODATA
#define EAI_NODATA EAI_NONAME
#endif

#endif
