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

/* Where there is no such error, EAI_NONAME stands for it too. */
#ifndef EAI_NODATA
#define EAI_NODATA EAI_NONAME
#endif

#endif
