//randgen:ignore stale kept until the port is done
package ignored
