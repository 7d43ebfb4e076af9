/** EC2 takes "sda1" and "/dev/sda1" for one device. */
export function bareDevice(device: string): string {
  return device.replace(/^\/dev\//, '');
}
